from django.db import models


class Pulse(models.Model):
    """One row, by which any machine can tell whether beat and a worker are doing their rounds."""

    ID = 1

    started_at = models.DateTimeField(null=True)
    swept_at = models.DateTimeField(null=True)
