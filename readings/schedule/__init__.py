"""The term as a whole: its dates, its syllabus, and who leads when."""
