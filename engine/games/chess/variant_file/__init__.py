"""Reading a variant file: `document` opens it, `options` fills it in, `compiler` reads it."""
