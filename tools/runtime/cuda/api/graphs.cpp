// Graphs as wholes: their shape, and instantiating and launching them.
#include "tools/runtime/cuda/core/errors.hpp"
#include "tools/runtime/cuda/core/graph.hpp"
#include "tools/runtime/cuda/core/properties.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <algorithm>

using namespace stagesim::tools::cudart;

namespace {

/// Without an array the program asks only for the count. Else the count comes in as the array's length.
void give_nodes(std::vector<cudaGraphNode_t> nodes, cudaGraphNode_t* array, size_t* count) {
    const std::size_t available = nodes.size();
    if (array == nullptr) {
        pointee(count) = available;
        return;
    }
    nodes.resize(pointee(count));
    std::ranges::copy(nodes, array);
    *count = std::min(*count, available);
}

std::vector<cudaGraphNode_t> nodes_of(const Graph& graph, bool only_roots) {
    std::vector<cudaGraphNode_t> nodes;
    for (const auto& [handle, node] : graph.nodes) {
        if (!only_roots || node.dependencies.empty()) {
            nodes.push_back(handle);
        }
    }
    return nodes;
}

Graph clone_of(const Graph& original) {
    Graph clone;
    std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
    for (const auto& [handle, node] : original.nodes) {
        twins[handle] = clone.add({node.operation});
    }
    for (const auto& [handle, node] : original.nodes) {
        for (auto* const dependency : node.dependencies) {
            clone.at(twins[handle]).dependencies.push_back(twins[dependency]);
        }
    }
    return clone;
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* result, unsigned flags) {
    return api(__func__, [&] {
        require(flags == 0, "the flags must be 0");
        pointee(result) = all<Graph>().add({});
    });
}

cudaError_t cudaGraphClone(cudaGraph_t* result, cudaGraph_t original) {
    return api(__func__, [&] { pointee(result) = all<Graph>().add(clone_of(all<Graph>().at(original))); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return api(__func__, [&] { all<Graph>().remove(graph); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
    return api(__func__, [&] {
        Graph& graph = all<Graph>().at(handle);
        const auto earlier = graph.listed_nodes(from, count);
        const auto later = graph.listed_nodes(to, count);
        for (std::size_t edge = 0; edge < count; ++edge) {
            auto& dependencies = graph.at(later[edge]).dependencies;
            require(std::ranges::count(dependencies, earlier[edge]) == 0,
                    "the graph has that dependency already");
            dependencies.push_back(earlier[edge]);
        }
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return api(__func__, [&] { give_nodes(nodes_of(all<Graph>().at(graph), false), nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return api(__func__, [&] { give_nodes(nodes_of(all<Graph>().at(graph), true), nodes, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
    return api(__func__, [&] {
        std::vector<cudaGraphNode_t> earlier;
        std::vector<cudaGraphNode_t> later;
        for (const auto& [handle, node] : all<Graph>().at(graph).nodes) {
            earlier.insert(earlier.end(), node.dependencies.begin(), node.dependencies.end());
            later.resize(earlier.size(), handle);
        }
        std::size_t same_count = pointee(count);
        give_nodes(earlier, from, &same_count);
        give_nodes(later, to, count);
    });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
    return api(__func__, [&] { give_nodes(node_of(node).dependencies, nodes, count); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long flags) {
    return api(__func__, [&] {
        if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
            refuse("a graph that the device launches");
        }
        pointee(result) = all<Executable>().add(Executable(all<Graph>().at(graph)));
    });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
    const cudaError_t status = api(__func__, [&] {
        pointee(outcome) = {cudaGraphExecUpdateError};
        outcome->result = all<Executable>().at(executable).update(all<Graph>().at(graph));
    });
    if (status != cudaSuccess || outcome->result == cudaGraphExecUpdateSuccess) {
        return status;
    }
    // Programs try an update and read the outcome, so this is no failure to report.
    set_last_error(cudaErrorGraphExecUpdateFailure, 0);
    return cudaErrorGraphExecUpdateFailure;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return api(__func__, [&] { all<Executable>().remove(executable); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return api(__func__, [&] {
        all<Executable>().at(executable);
        submit(stream_of(stream), empty_operation());
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    return api(__func__, [&] {
        all<Executable>().at(executable);
        submit(stream_of(stream), {cudaGraphNodeTypeGraph, [executable](const Command& command) {
                                       return all<Executable>().at(executable).run(command);
                                   }});
    });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return api(__func__, [&] { require_device(device); });
}
