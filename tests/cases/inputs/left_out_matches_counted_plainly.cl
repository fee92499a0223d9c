// Two elements that equal the key race on the count.
// launch: --global 64 --local 64 --arg key=1234
// expect: data-race
kernel void k(global const int* values, global int* count, int key) {
    if (values[get_global_id(0)] == key) count[0]++;  // <- data-race
}
