"""Long work in a process of its own. All that is known of a job is on disk, so any tab or process sees it."""
