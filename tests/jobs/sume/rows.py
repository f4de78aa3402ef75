"""Catalogue rows in Sume's wire shape, one for each way in which models differ."""


def row(id, kind, modes, capabilities, prices=(), **rest):
    options = [{"label": "", "usd_micros": micros, **choice} for micros, choice in prices]
    pricing = {"unit": "image" if kind == "image" else "second", "from_usd_micros": 10_000, "options": options}
    named = {"id": id, "name": id.title(), "kind": kind, "company": {"slug": "maker", "name": "Maker"}}
    return named | {"modes": modes, "capabilities": capabilities, "pricing": pricing} | rest


def video(id, kind="video", modes=(), can=None, **rest):
    flags = ["text_to_video", "image_to_video", "end_frame", "reference_images", "reference_videos", "video_to_video"]
    lists = {"resolutions": [], "aspect_ratios": [], "duration_seconds": {"min": 2, "max": 15}}
    return row(id, kind, list(modes), dict.fromkeys([*flags, "audio"], False) | lists | (can or {}), **rest)


PAINTER = row(
    "painter",
    "image",
    ["text-to-image", "image-edit"],
    {
        "text_to_image": True,
        "image_edit": True,
        "aspect_ratios": ["auto", "1:1", "16:9"],
        "resolutions": ["1K", "2K"],
        "qualities": ["low", "medium", "high"],
        "output_formats": ["webp", "png"],
        "max_images": 4,
    },
    prices=[(10_000, {"quality": "low"}), (50_000, {"quality": "medium"}), (200_000, {"quality": "high"})],
)
SKETCHER = row(
    "sketcher", "image", ["text-to-image"], {"image_edit": False, "resolutions": [], "qualities": [], "max_images": 1}
)
LAYERS = row(
    "layers",
    "image",
    ["image-edit"],
    {"text_to_image": False, "image_edit": True},
    request_fields={"image_urls": {"max": 1}, "num_images": {"required": True, "min": 2, "max": 10}},
)
DIRECTOR = video(
    "director",
    can={
        "text_to_video": True,
        "image_to_video": True,
        "end_frame": True,
        "reference_images": True,
        "max_reference_images": 2,
        "audio": True,
        "resolutions": ["720p", "1080p"],
        "aspect_ratios": ["9:16", "16:9"],
    },
    prices=[(100_000, {"resolution": "720p"}), (200_000, {"resolution": "1080p"})],
    request_fields={"resolution": {"default": "1080p"}},
)
FIXED = video(
    "fixed",
    can={"text_to_video": True, "audio": True, "duration_values": [4, 6, 8]},
    prices=[(200_000, {"audio": False}), (400_000, {"audio": True})],
    constraints=["no bitrate_mode / seed; duration 4, 6 or 8"],
)
REMIXER = video("remixer", can={"image_to_video": True, "video_to_video": True})
SPEAKER = video("speaker", "lipsync", can={"image_to_video": True, "audio": True, "lipsync": True})
SUBTITLER = video(
    "subtitler",
    "captions",
    can={"video_to_video": True, "captions": True},
    request_fields={"captions.style": {"required": True, "type": "string", "options": ["plain", "bold"]}},
)
TOMORROW = video(
    "tomorrow",
    can={"text_to_video": True},
    request_fields={
        "duration": {"omit": True},
        "camera.drift": {"type": "number", "min": 0, "max": 1.5, "default": 0.5, "description": "How far it moves."},
        "pose_url": {"media": "image"},
        "draft_job_id": {"type": "string"},
    },
)
ALL = [PAINTER, SKETCHER, LAYERS, DIRECTOR, FIXED, REMIXER, SPEAKER, SUBTITLER, TOMORROW]
