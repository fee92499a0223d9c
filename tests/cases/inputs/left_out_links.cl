// Made-up links may lead round in a circle, or on for ever.
// launch: --global 4 --local 4 --arg out=zeros:4 --max-instructions 20M
// expect: clean
kernel void find_roots(global const int* parents, global int* out) {
    int node = get_global_id(0);
    while (parents[node] != node) node = parents[node];
    out[get_global_id(0)] = node;
}
