"""The OpenGL rasteriser. Only the render worker imports it."""
