"""Running any job over files: on threads or a cluster, and resumably."""
