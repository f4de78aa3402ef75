# Untried: see docs/deploy.md.
FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/sumeboard UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra postgres --extra s3 --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra postgres --extra s3 --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 sumeboard && install --directory --owner sumeboard --mode 700 /data
COPY --from=build /opt/sumeboard /opt/sumeboard
ENV PATH=/opt/sumeboard/bin:$PATH SUMEBOARD_DATA_DIR=/data
USER sumeboard
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://localhost:8000/healthz')"]
ENTRYPOINT ["sumeboard"]
CMD ["up", "--host", "0.0.0.0"]
