from sumeboard.review.models.brand import Brand
from sumeboard.review.models.feedback import Decision, Finish, Remark
from sumeboard.review.models.links import Link, Selected

__all__ = ["Brand", "Decision", "Finish", "Link", "Remark", "Selected"]
