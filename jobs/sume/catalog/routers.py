"""The fields that Sume documents for its two routers. Each model takes a subset."""

from jobs.sume.catalog.specs import Field, Router

# These steer delivery or reach into the whole Sume workspace, so they are never a caller's to set.
RESERVED = frozenset({"model", "mode", "webhook_url", "metadata", "project_id", "draft_job_id"})

ALIASES = {
    "duration_seconds": "duration",
    "first_frame_url": "image_url",
    "format": "output_format",
    "input_urls": "image_urls",
    "last_frame_url": "end_image_url",
    "n": "num_images",
}

_PROMPT = Field("prompt", "Prompt", "text", required=True, main=True)
_ASPECT_RATIO = Field("aspect_ratio", "Aspect ratio", "text", main=True)
_RESOLUTION = Field("resolution", "Resolution", "text", main=True)

_IMAGE = (
    _PROMPT,
    Field("image_urls", "Images", "media", media="image", many=True, max_count=16, help="To edit or refer to."),
    _ASPECT_RATIO,
    _RESOLUTION,
    Field("quality", "Quality", "text", main=True),
    Field("num_images", "Number of images", "integer", minimum=1, maximum=10, main=True),
    Field("output_format", "Format", "text"),
    Field("mask_url", "Mask", "media", media="image"),
    Field("mask_image_url", "Mask", "media", media="image"),
    Field("image_size", "Size", "text", max_length=32),
    Field("image_size.width", "Width", "integer", minimum=16, maximum=3840),
    Field("image_size.height", "Height", "integer", minimum=16, maximum=3840),
    Field("rendering_speed", "Rendering speed", "choice", options=("TURBO", "BALANCED", "QUALITY")),
    Field("background", "Background", "choice", options=("auto", "transparent", "opaque")),
)

_VIDEO = (
    _PROMPT,
    Field("image_url", "First frame", "media", media="image"),
    Field("end_image_url", "Last frame", "media", media="image"),
    Field("video_url", "Source video", "media", media="video"),
    Field("audio_url", "Audio", "media", media="audio"),
    Field("reference_image_urls", "Reference images", "media", media="image", many=True, max_count=30),
    Field("reference_video_urls", "Reference videos", "media", media="video", many=True, max_count=10),
    Field("reference_audio_urls", "Reference audio", "media", media="audio", many=True, max_count=10),
    Field("duration", "Seconds", "integer", minimum=1, maximum=600, main=True),
    _ASPECT_RATIO,
    _RESOLUTION,
    Field("generate_audio", "Sound", "boolean", main=True),
    Field("captions.style", "Caption style", "text"),
    Field("captions.position", "Caption position", "choice", options=("top", "center", "bottom")),
    Field("captions.shadow", "Caption shadow", "choice", options=("none", "min", "mid", "max")),
    Field("captions.srt", "Subtitles (SRT)", "text", max_length=100_000),
    Field("dubbing.target_language", "Dub into", "text", help="A language tag, such as ko."),
    Field("dubbing.source_language", "Spoken language", "text", help="A language tag, such as en."),
    Field("upscale.factor", "Upscale factor", "number", minimum=1, maximum=4),
    Field("upscale.fps", "Frames per second", "integer", minimum=16, maximum=60),
    Field("upscale.model", "Upscaler", "text"),
    Field("background.output", "Output", "choice", options=("cutout", "mask")),
    Field("depth.colormap", "Colour map", "choice", options=("grayscale", "inferno", "turbo")),
    Field("bitrate_mode", "Bitrate", "choice", options=("standard", "high")),
    Field("seed", "Seed", "integer", minimum=0, maximum=2**32 - 1),
    Field("extend", "Extend the source", "boolean"),
    Field("source_duration", "Source seconds", "integer", minimum=1, maximum=30),
    Field("draft", "Draft", "boolean"),
)

ROUTER_FIELDS: dict[Router, tuple[Field, ...]] = {"image": _IMAGE, "video": _VIDEO}
ROUTER_OF_KIND: dict[str, Router] = {"image": "image", "video": "video", "lipsync": "video", "captions": "video"}
