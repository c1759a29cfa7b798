"""What beat asks of workers. Each task finds its own due rows, so a lost message is harmless."""

SWEEP_SECONDS = 15

_SECONDS_BETWEEN_RUNS = {
    "readinggroup.outbox.tasks.deliver_due": SWEEP_SECONDS,
    "readings.papers.tasks.look_up_due": SWEEP_SECONDS,
    "readings.tasks.announce_due": SWEEP_SECONDS,
    "posts.tasks.mention_due": SWEEP_SECONDS,
    "posts.summary.tasks.draft_due": SWEEP_SECONDS,
    "posts.progress.tasks.remind_due": SWEEP_SECONDS,
    "posts.archive.tasks.import_due": SWEEP_SECONDS,
    "posts.archive.moving.tasks.move_due": SWEEP_SECONDS,
    "readinggroup.hosting.tasks.record_sweep": SWEEP_SECONDS,
    "posts.progress.tasks.tidy": 600,
    "posts.tasks.tidy": 600,
    "readinggroup.accounts.tasks.tidy": 600,
    "readinggroup.outbox.tasks.tidy": 600,
    "readinggroup.hosting.tasks.tidy": 600,
}

CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in _SECONDS_BETWEEN_RUNS.items()
}
