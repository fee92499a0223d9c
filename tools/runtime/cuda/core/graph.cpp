#include "tools/runtime/cuda/core/graph.hpp"

#include "tools/runtime/cuda/core/streams.hpp"

#include <algorithm>
#include <set>

namespace stagesim::tools::cudart {

cudaGraphNode_t Graph::add(Node node) {
    const auto handle = pointer_to<cudaGraphNode_t>(new_handle_number());
    nodes.emplace(handle, std::move(node));
    return handle;
}

Node& Graph::at(cudaGraphNode_t node) {
    const auto found = nodes.find(node);
    require(found != nodes.end(), "a node is not in the graph");
    return found->second;
}

std::vector<cudaGraphNode_t> Graph::listed_nodes(const cudaGraphNode_t* list, std::size_t count) {
    require(list != nullptr || count == 0, "the list of nodes is null");
    std::vector<cudaGraphNode_t> listed(list, list + count);
    for (auto* const node : listed) {
        at(node);
    }
    return listed;
}

Node& node_of(cudaGraphNode_t node) {
    for (auto& [handle, graph] : all<Graph>()) {
        if (graph.nodes.contains(node)) {
            return graph.at(node);
        }
    }
    fail(cudaErrorInvalidValue, "the node is in no graph");
}

std::vector<Executable::Step> Executable::in_running_order(const Graph& graph) {
    std::map<cudaGraphNode_t, std::vector<cudaGraphNode_t>> dependents;
    std::map<cudaGraphNode_t, std::vector<std::size_t>> met_dependencies;
    std::set<cudaGraphNode_t> ready;
    for (const auto& [handle, node] : graph.nodes) {
        for (auto* const dependency : node.dependencies) {
            dependents[dependency].push_back(handle);
        }
        if (node.dependencies.empty()) {
            ready.insert(handle);
        }
    }
    std::vector<Step> steps;
    while (!ready.empty()) {
        auto* const handle = ready.extract(ready.begin()).value();
        for (auto* const dependent : dependents[handle]) {
            met_dependencies[dependent].push_back(steps.size());
            if (met_dependencies[dependent].size() == graph.nodes.at(dependent).dependencies.size()) {
                ready.insert(dependent);
            }
        }
        steps.push_back({handle, graph.nodes.at(handle).operation, met_dependencies[handle]});
    }
    require(steps.size() == graph.nodes.size(), "the graph has a cycle");
    return steps;
}

Executable::Executable(const Graph& graph) : steps_(in_running_order(graph)) {
    std::vector<bool> is_continued(steps_.size());
    for (std::size_t position = 1; position < steps_.size(); ++position) {
        Step& step = steps_[position];
        const auto open = std::ranges::find_if(step.dependencies,
                                               [&](std::size_t earlier) { return !is_continued[earlier]; });
        if (open != step.dependencies.end()) {
            is_continued[*open] = true;
            step.chain = steps_[*open].chain;
        } else {
            side_streams_.push_back(new_stream_number());
            step.chain = side_streams_.size();
        }
    }
}

Done Executable::run(const Command& command) {
    Command start = command;
    start.after.push_back(last_launch_);
    const Mark started = place_mark(start).mark;
    std::vector<Mark> marks;
    std::vector<Mark> chain_ends(side_streams_.size() + 1);
    for (const Step& step : steps_) {
        Command own{
            step.operation.site, step.chain == 0 ? command.stream : side_streams_[step.chain - 1], {started}};
        for (const std::size_t dependency : step.dependencies) {
            own.after.push_back(marks[dependency]);
        }
        marks.push_back(run_unless_faulted(step.operation, own).mark);
        chain_ends[step.chain] = marks.back();
    }
    const Done done = place_mark({command.site, command.stream, chain_ends});
    last_launch_ = done.mark;
    return done;
}

Operation& Executable::operation_of(cudaGraphNode_t node) {
    const auto step = std::ranges::find(steps_, node, &Step::node);
    require(step != steps_.end(), "the node was not in the graph when that was instantiated");
    return step->operation;
}

cudaGraphExecUpdateResult Executable::update(const Graph& graph) {
    const std::vector<Step> newer = in_running_order(graph);
    if (!std::ranges::equal(steps_, newer, {}, &Step::dependencies, &Step::dependencies)) {
        return cudaGraphExecUpdateErrorTopologyChanged;
    }
    const auto type_of = [](const Step& step) {
        return step.operation.type;
    };
    if (!std::ranges::equal(steps_, newer, {}, type_of, type_of)) {
        return cudaGraphExecUpdateErrorNodeTypeChanged;
    }
    for (std::size_t position = 0; position < steps_.size(); ++position) {
        steps_[position].operation = newer[position].operation;
    }
    return cudaGraphExecUpdateSuccess;
}

} // namespace stagesim::tools::cudart
