void scale(global int* out) {
    *out = 7 * FACTOR;
}
