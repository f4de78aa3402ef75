import argparse
from pathlib import Path

from sumeboard.sandbox.server import serve

parser = argparse.ArgumentParser(prog="python -m sumeboard.sandbox", description="Serve a stand-in Sume on 127.0.0.1.")
parser.add_argument("--port", type=int, default=8765)
parser.add_argument("--data", type=Path, required=True, help="the folder that keeps its jobs and files")
arguments = parser.parse_args()
serve(arguments.port, arguments.data)
