"""The sandbox's models. Every name and maker is invented; between them they cover each shape of Sume's catalogue."""

from dataclasses import dataclass, field

from sumeboard.sandbox.wire import Json


@dataclass(frozen=True)
class Price:
    """Micro-dollars per image or second, when the request matches every option that is set here."""

    micros: int
    resolution: str | None = None
    quality: str | None = None
    audio: bool | None = None


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    maker: str
    kind: str
    description: str
    modes: list[str]
    prices: list[Price]  # the last that matches applies, so leaving an option out buys the dearest
    capabilities: Json
    constraints: list[str]
    request_fields: Json = field(default_factory=dict)
    render_seconds: tuple[float, float] = (6, 9)

    @property
    def router(self) -> str | None:
        if "routes" in self.capabilities:
            return None
        return "image" if self.kind == "image" else "video"


def _image(text: bool = True, edit: bool = False, **options: object) -> Json:
    return {
        "text_to_image": text,
        "image_edit": edit,
        "aspect_ratios": [],
        "resolutions": [],
        "qualities": [],
        "max_images": 4,
        "output_formats": ["png", "jpeg", "webp"],
        **options,
    }


def _video(abilities: str, shortest: int, longest: int, **options: object) -> Json:
    usual = (
        "text_to_video image_to_video end_frame reference_images reference_videos reference_audios video_to_video audio"
    )
    return {
        **dict.fromkeys(usual.split(), False),
        **dict.fromkeys(abilities.split(), True),
        "resolutions": [],
        "aspect_ratios": [],
        "duration_seconds": {"min": shortest, "max": longest},
        **options,
    }


def _source_length(source: str, longest: int) -> Json:
    description = f"The {source}'s length in whole seconds."
    return {"required": True, "type": "integer", "description": description, "min": 2, "max": longest}


RATIOS = ["1:1", "16:9", "9:16", "4:3", "3:4", "3:2", "2:3", "4:5", "21:9"]
IMAGE_SECONDS = (2, 4)
NO_PROMPT = {"prompt": {"omit": True}}

_ALL = [
    Model(
        id="aurora-2",
        name="Aurora 2",
        maker="Makebelieve Labs",
        kind="image",
        description="Generates and edits images · up to 4K · up to 4 per request",
        modes=["text-to-image", "image-edit"],
        prices=[Price(30_000, "1K"), Price(50_000, "2K"), Price(110_000, "4K")],
        capabilities=_image(edit=True, aspect_ratios=[*RATIOS, "auto"], resolutions=["1K", "2K", "4K"]),
        constraints=["Up to 16 input images; aspect_ratio auto keeps the first one's shape"],
        render_seconds=IMAGE_SECONDS,
    ),
    Model(
        id="doodle-flash",
        name="Doodle Flash",
        maker="Pretend Pictures",
        kind="image",
        description="Fast, cheap drafts from text · up to 4 per request",
        modes=["text-to-image"],
        prices=[Price(2_000)],
        capabilities=_image(aspect_ratios=RATIOS[:5], output_formats=["jpeg", "png"]),
        constraints=["text-to-image only; image_urls not accepted"],
        render_seconds=(0.6, 1.2),
    ),
    Model(
        id="gouache-pro",
        name="Gouache Pro",
        maker="Imaginary Works",
        kind="image",
        description="Generates and edits images · three qualities · up to 4 per request",
        modes=["text-to-image", "image-edit"],
        prices=[Price(8_000, quality="low"), Price(55_000, quality="medium"), Price(190_000, quality="high")],
        capabilities=_image(
            edit=True, aspect_ratios=[*RATIOS, "auto"], resolutions=["1K", "2K"], qualities=["low", "medium", "high"]
        ),
        constraints=["quality is high when left out"],
        render_seconds=IMAGE_SECONDS,
    ),
    Model(
        id="pretend/linocut",
        name="Linocut",
        maker="Pretend Pictures",
        kind="image",
        description="Generates images from text · one per request",
        modes=["text-to-image"],
        prices=[Price(40_000)],
        capabilities=_image(aspect_ratios=RATIOS, output_formats=["webp"], max_images=1),
        constraints=["text-to-image only; image_urls not accepted"],
        render_seconds=IMAGE_SECONDS,
    ),
    Model(
        id="retouch-1",
        name="Retouch 1",
        maker="Imaginary Works",
        kind="image",
        description="Edits one image · keeps its shape",
        modes=["image-edit"],
        prices=[Price(25_000)],
        capabilities=_image(text=False, edit=True, max_images=1),
        constraints=["Exactly one input image (image_urls)", "no aspect_ratio, resolution or quality"],
        request_fields={"image_urls": {"required": True, "media": "image", "min": 1, "max": 1}},
        render_seconds=IMAGE_SECONDS,
    ),
    Model(
        id="daydream-3",
        name="Daydream 3",
        maker="Makebelieve Labs",
        kind="video",
        description="Generates video from text, an image · 720p to 1080p · 3–15 s · native audio",
        modes=["text-to-video", "image-to-video"],
        prices=[Price(150_000, "720p"), Price(240_000, "1080p")],
        capabilities=_video(
            "text_to_video image_to_video end_frame audio",
            3,
            15,
            resolutions=["720p", "1080p"],
            aspect_ratios=["16:9", "9:16", "1:1", "21:9"],
        ),
        constraints=[
            "Text, a first frame (image_url), or a first and last frame (end_image_url)",
            "resolution 720p / 1080p (default 1080p); duration 3–15 seconds (default 5)",
        ],
    ),
    Model(
        id="flipbook-mini",
        name="Flipbook Mini",
        maker="Pretend Pictures",
        kind="video",
        description="Cheap drafts from text, an image · 480p to 720p · 2–10 s",
        modes=["text-to-video", "image-to-video"],
        prices=[Price(30_000, "480p"), Price(70_000, "720p")],
        capabilities=_video(
            "text_to_video image_to_video", 2, 10, resolutions=["480p", "720p"], aspect_ratios=RATIOS[:5]
        ),
        constraints=["no end_frame, references or generate_audio"],
    ),
    Model(
        id="matinee-1",
        name="Matinee 1",
        maker="Fictive Motion",
        kind="video",
        description="Generates video from text · 720p to 1080p · 4, 6 or 8 s · native audio",
        modes=["text-to-video"],
        prices=[Price(200_000, audio=False), Price(400_000, audio=True)],
        capabilities=_video(
            "text_to_video audio",
            4,
            8,
            duration_values=[4, 6, 8],
            resolutions=["720p", "1080p"],
            aspect_ratios=["16:9", "9:16"],
        ),
        constraints=[
            "duration 4, 6 or 8 seconds (default 8)",
            "generate_audio defaults to true; false makes a silent clip at the lower rate",
        ],
    ),
    Model(
        id="ensemble-2",
        name="Ensemble 2",
        maker="Fictive Motion",
        kind="video",
        description="Generates video from text, frames, references · 480p to 1080p · 4–30 s",
        modes=["text-to-video", "image-to-video", "reference-to-video"],
        prices=[Price(100_000, "480p"), Price(220_000, "720p"), Price(520_000, "1080p")],
        capabilities=_video(
            "text_to_video image_to_video end_frame reference_images reference_videos reference_audios audio",
            4,
            30,
            resolutions=["480p", "720p", "1080p"],
            aspect_ratios=["16:9", "9:16", "1:1", "4:3", "3:4", "21:9"],
            max_reference_images=9,
        ),
        constraints=["Up to 9 reference images", "resolution is 1080p when left out"],
    ),
    Model(
        id="stillmotion-1",
        name="Stillmotion 1",
        maker="Imaginary Works",
        kind="video",
        description="Generates video from an image · 480p to 720p · 4–12 s",
        modes=["image-to-video"],
        prices=[Price(80_000, "480p"), Price(140_000, "720p")],
        capabilities=_video("image_to_video", 4, 12, resolutions=["480p", "720p"]),
        constraints=["image_url required", "no aspect_ratio or generate_audio"],
        request_fields={"prompt": {"required": True}},
    ),
    Model(
        id="reshoot-1",
        name="Reshoot 1",
        maker="Fictive Motion",
        kind="video",
        description="Reworks a clip from a prompt · source 2–16 s",
        modes=["video-to-video"],
        prices=[Price(50_000)],
        capabilities=_video("video_to_video", 2, 16),
        constraints=["video_url and prompt required; the output follows the source's length"],
        request_fields={
            "prompt": {"required": True},
            "video_url": {"required": True, "media": "video", "description": "The source clip."},
            "duration": _source_length("source", 16),
        },
    ),
    Model(
        id="talking-portrait",
        name="Talking Portrait",
        maker="Notreal Audio",
        kind="lipsync",
        description="Makes a face say an audio track · 480p to 720p",
        modes=["image-to-lipsync"],
        prices=[Price(80_000, "480p"), Price(150_000, "720p")],
        capabilities=_video("image_to_video audio lipsync", 2, 60, resolutions=["480p", "720p"]),
        constraints=["image_url (the face) + audio_url (the speech)", "no prompt, aspect_ratio or generate_audio"],
        request_fields=NO_PROMPT | {"duration": _source_length("audio", 60)},
    ),
    Model(
        id="redub-2",
        name="Redub 2",
        maker="Notreal Audio",
        kind="lipsync",
        description="Matches a clip's lips to an audio track",
        modes=["video-to-lipsync"],
        prices=[Price(133_333)],
        capabilities=_video("video_to_video audio lipsync", 2, 60),
        constraints=["video_url (the speaker) + audio_url (the speech)", "no prompt or resolution"],
        request_fields=NO_PROMPT | {"duration": _source_length("audio", 60)},
    ),
    Model(
        id="subtitler",
        name="Subtitler",
        maker="Notreal Audio",
        kind="captions",
        description="Burns captions into a clip · up to 10 minutes",
        modes=["video-captions"],
        prices=[Price(1_667)],
        capabilities=_video("video_to_video captions", 2, 600),
        constraints=["video_url and captions.style required", "no prompt"],
        request_fields=NO_PROMPT
        | {
            "video_url": {"required": True, "media": "video", "description": "The clip to caption."},
            "duration": _source_length("source", 600),
            "captions.style": {"required": True, "type": "string", "options": ["plain", "bold", "karaoke"]},
            "captions.position": {"type": "string", "options": ["top", "center", "bottom"], "default": "bottom"},
            "captions.srt": {"type": "string", "description": "Your own captions, as SRT."},
        },
    ),
    Model(
        id="papercraft-restyle",
        name="Papercraft Restyle",
        maker="Makebelieve Labs",
        kind="video",
        description="Restyles a whole clip · source 4–15 s",
        modes=["restyle"],
        prices=[Price(120_000)],
        capabilities=_video("video_to_video", 4, 15, routes=["POST /v1/sume/papercraft/v1.0"]),
        constraints=["Send the request to POST /v1/sume/papercraft/v1.0"],
    ),
]

MODELS = {model.id: model for model in _ALL}
