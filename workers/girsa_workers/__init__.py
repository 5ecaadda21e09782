"""The Celery worker, and the supervisor that keeps its processes alive."""
