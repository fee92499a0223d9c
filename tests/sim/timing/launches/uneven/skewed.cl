// Lengths follow a power law: half the groups make 4 passes or fewer, and a few make hundreds.
// launch: --global 1048576 --local 128 --arg ranks=random:8192 --arg data=zeros:1048576
kernel void k(global const int* ranks, global float* data) {
    int passes = 2048 / (4 + ranks[get_group_id(0)] % 1024);
    float x = data[get_global_id(0)];
    for (int k = 0; k < passes; ++k) x = sqrt(x + k);
    data[get_global_id(0)] = x;
}
