"""What the database holds, and every change that is made to it."""
