out vec4 covered;

void main() {
    covered = vec4(1.0);
}
