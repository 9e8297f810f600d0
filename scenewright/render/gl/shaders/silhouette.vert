#include "instance.glsl"

void main() {
    gl_Position = clip * vec4(placed(position), 1.0);
}
