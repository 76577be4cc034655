"""The competition as the server holds it. Nothing here knows Django or the database."""
