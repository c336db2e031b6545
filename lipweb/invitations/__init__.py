"""Ways to get an account with no email: invitations, and open sign-up if the admin allows it."""
