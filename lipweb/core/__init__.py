"""What every other app stands on: the server, navigation, the home page and shared page parts."""
