// Adding nodes to a graph, and changing them.
#include "tools/runtime/cuda/core/arrays.hpp"
#include "tools/runtime/cuda/core/events.hpp"
#include "tools/runtime/cuda/core/graph.hpp"
#include "tools/runtime/cuda/core/launch.hpp"
#include "tools/runtime/cuda/core/memory.hpp"

using namespace stagesim::tools::cudart;

namespace {

void add_node(cudaGraphNode_t* result, cudaGraph_t handle, const cudaGraphNode_t* after, size_t count,
              const Operation& operation) {
    Graph& graph = all<Graph>().at(handle);
    pointee(result) = graph.add({operation, graph.listed_nodes(after, count)});
}

void replace(Operation& operation, const Operation& newer) {
    require(operation.type == newer.type, "the node is of another type");
    operation = newer;
}

Operation operation_for(const cudaKernelNodeParams& kernel) {
    if (kernel.extra != nullptr) {
        refuse("a kernel node with its arguments in `extra`");
    }
    return launch_operation({kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes},
                            kernel.kernelParams);
}

Operation operation_for(const cudaMemsetParams& fill) {
    require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4,
            "an element must have 1, 2 or 4 bytes");
    return fill_operation(rows_at(fill.dst, fill.pitch, fill.width * fill.elementSize, fill.height),
                          {reinterpret_cast<const char*>(&fill.value), fill.elementSize});
}

Operation operation_for(const cudaHostNodeParams& call) {
    require(call.fn != nullptr, "the function is null");
    return host_operation([call] { call.fn(call.userData); });
}

Operation child_operation(const Graph& graph) {
    return {cudaGraphNodeTypeGraph, [child = Executable(graph)](const Command& command) mutable {
                return child.run(command);
            }};
}

Operation allocation_operation(cudaMemAllocNodeParams& memory) {
    require(memory.bytesize != 0, "the size is 0");
    memory.dptr = pointer_to(the<Allocations>().allocate(memory.bytesize, MemoryKind::graph).address);
    return empty_operation(cudaGraphNodeTypeMemAlloc);
}

} // namespace

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
    return api(__func__, [&] { add_node(result, graph, after, count, empty_operation()); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* kernel) {
    return api(__func__, [&] { add_node(result, graph, after, count, operation_for(pointee(kernel))); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* copy) {
    return api(__func__,
               [&] { add_node(result, graph, after, count, copy_operation(transfer_of(pointee(copy)))); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* target, const void* source, size_t bytes,
                                     cudaMemcpyKind kind) {
    return api(__func__, [&] {
        add_node(result, graph, after, count,
                 copy_operation({bytes_at(target, bytes), bytes_at(source, bytes), kind}));
    });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* fill) {
    return api(__func__, [&] { add_node(result, graph, after, count, operation_for(pointee(fill))); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* call) {
    return api(__func__, [&] { add_node(result, graph, after, count, operation_for(pointee(call))); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count, cudaGraph_t child) {
    return api(__func__,
               [&] { add_node(result, graph, after, count, child_operation(all<Graph>().at(child))); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count, cudaEvent_t event) {
    return api(__func__, [&] { add_node(result, graph, after, count, record_operation(event)); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count, cudaEvent_t event) {
    return api(__func__, [&] { add_node(result, graph, after, count, wait_operation(event)); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* memory) {
    return api(__func__,
               [&] { add_node(result, graph, after, count, allocation_operation(pointee(memory))); });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* result, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
    return api(__func__, [&] { add_node(result, graph, after, count, free_operation(pointer)); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return api(__func__, [&] { pointee(type) = node_of(node).operation.type; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
    return api(__func__, [&] {
        Launch* const launch = node_of(node).operation.launch.get();
        require(launch != nullptr, "the node launches no kernel of the program");
        pointee(result) = {const_cast<void*>(launch->function), launch->grid, launch->block,
                           static_cast<unsigned>(launch->dynamic_shared_bytes),
                           launch->argument_pointers.data()};
    });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
    return api(__func__, [&] { replace(node_of(node).operation, operation_for(pointee(kernel))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
    return api(__func__, [&] {
        replace(all<Executable>().at(executable).operation_of(node), operation_for(pointee(kernel)));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
    return api(__func__,
               [&] { replace(node_of(node).operation, copy_operation(transfer_of(pointee(copy)))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
    return api(__func__, [&] {
        replace(all<Executable>().at(executable).operation_of(node),
                copy_operation(transfer_of(pointee(copy))));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* target, const void* source,
                                           size_t bytes, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        replace(node_of(node).operation,
                copy_operation({bytes_at(target, bytes), bytes_at(source, bytes), kind}));
    });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* target,
                                               const void* source, size_t bytes, cudaMemcpyKind kind) {
    return api(__func__, [&] {
        replace(all<Executable>().at(executable).operation_of(node),
                copy_operation({bytes_at(target, bytes), bytes_at(source, bytes), kind}));
    });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
    return api(__func__, [&] { replace(node_of(node).operation, operation_for(pointee(fill))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
    return api(__func__, [&] {
        replace(all<Executable>().at(executable).operation_of(node), operation_for(pointee(fill)));
    });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
    return api(__func__, [&] { replace(node_of(node).operation, operation_for(pointee(call))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
    return api(__func__, [&] {
        replace(all<Executable>().at(executable).operation_of(node), operation_for(pointee(call)));
    });
}
