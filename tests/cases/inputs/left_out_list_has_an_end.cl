// Made-up links go round in circles, and real ones end at -1.
// launch: --global 32 --local 32
// expect: clean
kernel void k(global const int* parents, global int* depths) {
    int depth = 0;
    for (int node = parents[get_global_id(0)]; node >= 0; node = parents[node]) ++depth;
    depths[get_global_id(0)] = depth;
}
