from django.db import models


class FailedRendering(models.Model):
    """A text that the sweep could not format, and when it will try again."""

    # Any kind of `Content`, by its label, such as `readings.claim`.
    model = models.CharField(max_length=100)
    row_id = models.PositiveBigIntegerField()
    tries = models.PositiveSmallIntegerField()
    next_try_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "row_id"], name="one_failure_per_text")
        ]
