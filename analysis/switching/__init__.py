"""The lip switch: phrases chosen by opening and closing the lips."""
