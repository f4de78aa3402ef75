from sumeboard.web.problems import Problem


def in_words(problem: Problem) -> str:
    """Without the names of fields, which in these small forms would be noise."""
    return " ".join(problem.fields.values()) or problem.message
