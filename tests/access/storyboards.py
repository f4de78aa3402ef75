"""Who may use storyboards. The world's has an approved still, an animated one, and a scene with none."""

from tests.access.asks import ANY_CREATOR, CREATORS, FILE, MEMBERS, SIGNED_IN, get, post, question

BOARD = {"name": "Spot", "ratio": "1:1"}
PAYING = {"press": "a" * 32, "agreed": "5000000"}

STORYBOARDS = {
    "storyboards": [get(SIGNED_IN)],
    "new-storyboard": [get(ANY_CREATOR), post(CREATORS, BOARD | {"project": "{project}", "shots": "a kite"})],
    "storyboard": [get(MEMBERS)],
    "refresh-storyboard": [get(MEMBERS)],
    "edit-storyboard": question(CREATORS, BOARD),
    "delete-storyboard": question(CREATORS),
    "generate-stills": question(CREATORS, PAYING),
    "animate-approved": question(CREATORS, PAYING | {"model": "flipbook-mini"}),
    "play-storyboard": [get(MEMBERS)],
    "print-storyboard": [get(MEMBERS)],
    "download-storyboard": [get(MEMBERS)],
    "add-scenes": [post(CREATORS, {"shots": "a kite"})],
    "scene": question(MEMBERS),
    "refresh-scene": [get(MEMBERS)],
    "change-scene": [post(CREATORS, {"seconds": 4}), post(CREATORS, {"still": "{upload}"})],
    "remove-scene": question(CREATORS),
    "upload-still": [post(CREATORS, {"file": FILE})],
    "redo-scene": [post(CREATORS, PAYING)],
}
