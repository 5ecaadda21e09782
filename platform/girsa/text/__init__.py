"""Letters, damage, conventions and references. Nothing here touches the database."""
