// Heavy arithmetic on vectors: the forces between 2048 bodies.
// large: --kernel nbody --global 16384 --local 128 --arg bodies=iota:16384 --arg forces=zeros:16384
__kernel void nbody(__global const float4* bodies, __global float4* forces) {
    __local float4 tile[128];
    float4 own = bodies[get_global_id(0)], force = 0;
    for (int first = 0; first < get_global_size(0); first += 128) {
        tile[get_local_id(0)] = bodies[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 128; ++k) {
            float4 way = tile[k] - own;
            float nearness = rsqrt(dot(way.xyz, way.xyz) + 0.5f);
            force += way * (nearness * nearness * nearness);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    forces[get_global_id(0)] = force;
}
