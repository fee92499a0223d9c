// Clusters of blocks, and launches that depend on others.
#pragma once

#include <stagesim/vector_types.h>

namespace __stagesim {

#define __CLUSTER_REGISTER(_name, _register)                                                                 \
    __ON_DEVICE unsigned _name() {                                                                           \
        __needs(__hopper, "a cluster of blocks");                                                            \
        unsigned _value;                                                                                     \
        asm("mov.u32 %0, %%" _register ";" : "=r"(_value));                                                  \
        return _value;                                                                                       \
    }
#define __CLUSTER_VECTOR(_name, _register)                                                                   \
    __CLUSTER_REGISTER(_name##_x, _register ".x")                                                            \
    __CLUSTER_REGISTER(_name##_y, _register ".y")                                                            \
    __CLUSTER_REGISTER(_name##_z, _register ".z")                                                            \
    __ON_DEVICE dim3 _name() { return dim3(_name##_x(), _name##_y(), _name##_z()); }
__CLUSTER_VECTOR(__clusterDim, "cluster_nctaid")
__CLUSTER_VECTOR(__clusterRelativeBlockIdx, "cluster_ctaid")
__CLUSTER_VECTOR(__clusterGridDimInClusters, "nclusterid")
__CLUSTER_VECTOR(__clusterIdx, "clusterid")
__CLUSTER_REGISTER(__clusterRelativeBlockRank, "cluster_ctarank")
__CLUSTER_REGISTER(__clusterSizeInBlocks, "cluster_nctarank")
#undef __CLUSTER_VECTOR
#undef __CLUSTER_REGISTER

} // namespace __stagesim

using __stagesim::__clusterDim, __stagesim::__clusterRelativeBlockIdx, __stagesim::__clusterGridDimInClusters,
    __stagesim::__clusterIdx, __stagesim::__clusterRelativeBlockRank, __stagesim::__clusterSizeInBlocks;

__ON_DEVICE void* __cluster_map_shared_rank(const void* _address, unsigned _rank) {
    __stagesim::__needs(__stagesim::__hopper, "map_shared_rank");
    return __stagesim::__instruction<void*>("cluster_address", _address, _rank);
}

__ON_DEVICE void __cluster_barrier_arrive() {
    asm volatile("barrier.cluster.arrive;");
}

__ON_DEVICE void __cluster_barrier_arrive_relaxed() {
    asm volatile("barrier.cluster.arrive.relaxed;");
}

__ON_DEVICE void __cluster_barrier_wait() {
    asm volatile("barrier.cluster.wait;");
}

__ON_DEVICE void __threadfence_cluster() {
    asm volatile("fence.sc.cluster;");
}

__ON_DEVICE void cudaGridDependencySynchronize() {
    asm volatile("griddepcontrol.wait;");
}

__ON_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
    asm volatile("griddepcontrol.launch_dependents;");
}
