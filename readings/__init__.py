"""Readings, claims, the schedule, absences, suggestions and the calendar."""
