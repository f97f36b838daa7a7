"""The trigger editor. The file's text is its only model: menus are read from it, and change it."""
