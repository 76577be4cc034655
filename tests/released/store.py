"""Where release 0.1.0 keeps a user's task in the data folder."""

import hashlib
import os


def store_folder_name(name, task_file):
    """It depends on the task file's place, so a store is renamed for each place in which it is opened."""
    place = os.fsencode(task_file.resolve())
    digest = hashlib.sha256(place).hexdigest()
    return f"{name}-{digest[:12]}"
