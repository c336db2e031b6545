"""A lab's files as recordings: what pairs with what, who speaks, and which vowels are said when."""
