import logging

from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def send(to: str, subject: str, template: str, context: dict[str, object]) -> bool:
    """Whether the mail server took it. Call it outside a transaction, and only if `settings.EMAIL_CONFIGURED`."""
    try:
        send_mail(subject, render_to_string(template, context), None, [to])
    except (OSError, ValueError) as fault:
        logger.warning("Could not send an e-mail (%s). Check SUMEBOARD_EMAIL_URL.", type(fault).__name__)
        return False
    return True
