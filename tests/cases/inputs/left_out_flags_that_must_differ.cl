// The race needs one flag set and the other clear.
// launch: --global 64 --local 64
// expect: data-race
kernel void k(global const int* wanted, global const int* visited, global int* count) {
    int i = get_global_id(0);
    if (wanted[i] == 1 && visited[i] == 0) count[0]++;  // <- data-race
}
