"""From a folder, an archive or a file to the tidy files of a submission."""
