"""Pictures in, face and lip landmarks out."""
