#pragma once

#include "tools/runtime/cuda/core/handles.hpp"
#include "tools/runtime/cuda/core/operation.hpp"

namespace stagesim::tools::cudart {

struct Node {
    Operation operation;
    std::vector<cudaGraphNode_t> dependencies;
};

struct Graph {
    using Handle = cudaGraph_t;
    static constexpr const char* noun = "graph";

    cudaGraphNode_t add(Node node);
    // These fail for a node that is not in this graph.
    Node& at(cudaGraphNode_t node);
    std::vector<cudaGraphNode_t> listed_nodes(const cudaGraphNode_t* list, std::size_t count);

    /// Handles grow, so this is the order of creation.
    std::map<cudaGraphNode_t, Node> nodes;
};

/// Looks in all graphs.
Node& node_of(cudaGraphNode_t node);

/// A copy of a graph, ready to run.
class Executable {
public:
    using Handle = cudaGraphExec_t;
    static constexpr const char* noun = "executable graph";

    /// Fails if the graph has a cycle.
    explicit Executable(const Graph& graph);

    /// All nodes follow the command's predecessors, and the result follows all nodes.
    Done run(const Command& command);

    Operation& operation_of(cudaGraphNode_t node);
    /// Takes the operations of another graph, if that has the same shape.
    cudaGraphExecUpdateResult update(const Graph& graph);

private:
    struct Step {
        cudaGraphNode_t node = nullptr;
        Operation operation;
        /// Positions of earlier steps.
        std::vector<std::size_t> dependencies;
        /// Each chain of nodes runs in a stream of its own, so that the simulator sees what may overlap.
        std::size_t chain = 0;
    };

    static std::vector<Step> in_running_order(const Graph& graph);

    std::vector<Step> steps_;
    /// The streams of the chains after the first, which runs in the stream of the launch.
    std::vector<std::uint64_t> side_streams_;
    /// The launches of one executable graph never overlap.
    Mark last_launch_ = 0;
};

} // namespace stagesim::tools::cudart
