"""`restore`: ranked candidates for a lost or partly lost word."""
