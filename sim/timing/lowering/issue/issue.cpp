#include "sim/timing/lowering/issue/issue.hpp"

#include "sim/timing/lowering/issue/block_issue.hpp"

namespace stagesim::sim::lowering {

std::vector<Issue> classify_issue(const Program& program, const LoweringOptions& options) {
    const Definitions definitions(program);
    std::vector<Issue> issue;
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        BlockIssue block{program, options, definitions, id};
        find_free_instructions(block);
        if (options.has_three_input_operations) {
            fuse_logic(block);
            fuse_pairs(block);
        }
        if (options.bundle_slots > 1) {
            form_bundles(block);
        }
        issue.insert(issue.end(), block.issue.begin(), block.issue.end());
    }
    return issue;
}

} // namespace stagesim::sim::lowering
