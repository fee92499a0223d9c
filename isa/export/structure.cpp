#include "isa/export/structure.hpp"

#include "isa/export/instructions.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace stagesim::isa::exporting {
namespace {

constexpr BlockId nowhere = ~BlockId{0};
/// C++ compilers stop at about this many levels of braces.
constexpr unsigned deepest_nesting = 250;

/// The blocks between one pair of braces, and where control goes from there.
struct Region {
    BlockId begin = 0;
    BlockId end = 0;
    /// The block that control reaches by falling off the region's end.
    BlockId follow = nowhere;
    BlockId break_target = nowhere;
    BlockId continue_target = nowhere;
    unsigned depth = 0;

    Region part(BlockId first, BlockId last) const {
        return {first, last, last < end ? last : follow, break_target, continue_target, depth + 1};
    }
};

std::string without_indent_and_semicolon(const std::string& line) {
    const std::size_t begin = line.find_first_not_of(' ');
    return line.substr(begin, line.size() - begin - 1);
}

class Structurer {
public:
    Structurer(Writer& writer, const std::set<BlockId>& labels)
        : writer_(writer), blocks_(writer.program.blocks), labels_(labels), back_edges_(blocks_.size()) {
        for (BlockId block = 0; block < blocks_.size(); ++block) {
            for (const BlockId successor : blocks_[block].successors) {
                if (successor <= block) {
                    back_edges_[successor].push_back(block);
                }
            }
        }
    }

    void write(const Region& region, BlockId first) {
        if (region.depth > deepest_nesting) {
            writer_.refuse("nesting this deep");
        }
        for (BlockId block = first; block < region.end;) {
            writer_.scope_end = region.end;
            if (labels_.contains(block)) {
                writer_.line(fmt::format("block{}:;", block));
            }
            if (back_edges_[block].empty()) {
                write_statements(block);
                block = write_terminator(block, region);
            } else {
                block = write_loop(block, region);
            }
        }
    }

    std::set<BlockId> goto_targets;

private:
    void write_statements(BlockId block) {
        const std::vector<Instruction>& instructions = blocks_[block].instructions;
        for (const Instruction& instruction : std::span(instructions).first(instructions.size() - 1)) {
            if (!steps_.contains(&instruction)) {
                write_instruction(writer_, instruction);
            }
        }
    }

    std::set<BlockId> targets_of(BlockId begin, BlockId end) const {
        std::set<BlockId> targets;
        for (BlockId block = begin; block < end; ++block) {
            targets.insert(blocks_[block].successors.begin(), blocks_[block].successors.end());
        }
        return targets;
    }

    std::string jump_text(BlockId target, const Region& region) {
        if (target == region.break_target) {
            return "break;";
        }
        if (target == region.continue_target) {
            return "continue;";
        }
        goto_targets.insert(target);
        return fmt::format("goto block{};", target);
    }

    void write_jump(BlockId from, BlockId target, const Region& region) {
        writer_.flush();
        if (target != (from + 1 < region.end ? from + 1 : region.follow)) {
            writer_.line(jump_text(target, region));
        }
    }

    /// Returns the next block to write.
    BlockId write_terminator(BlockId block, const Region& region) {
        const Instruction& terminator = blocks_[block].instructions.back();
        const std::vector<BlockId>& successors = blocks_[block].successors;
        if (terminator.opcode == Opcode::exit) {
            if (block + 1 < blocks_.size() || region.depth > 0) {
                writer_.statement("return;");
            }
            return block + 1;
        }
        if (terminator.opcode == Opcode::jump || successors[0] == successors[1]) {
            write_jump(block, successors[0], region);
            return block + 1;
        }
        const bool is_swapped = successors[1] == block + 1;
        const Term condition = writer_.read(terminator.operands[0]);
        writer_.flush();
        return write_branch(block, is_swapped ? negation(condition) : condition,
                            successors[is_swapped ? 1 : 0], successors[is_swapped ? 0 : 1], region);
    }

    BlockId write_branch(BlockId block, const Term& condition, BlockId near, BlockId far,
                         const Region& region) {
        if (block + 1 == region.end && far == region.follow) {
            return write_branch(block, negation(condition), far, near, region);
        }
        const bool skips_within = far > near && far < region.end;
        if (near != block + 1 || near == region.end || (!skips_within && far != region.follow)) {
            writer_.open(fmt::format("if ({})", negation(condition).text));
            writer_.line(jump_text(far, region));
            writer_.close();
            write_jump(block, near, region);
            return block + 1;
        }
        const BlockId then_end = skips_within ? far : region.end;
        const BlockId join = skips_within ? join_after(near, far, region) : region.end;
        Region then_arm = region.part(near, then_end);
        then_arm.follow = region.part(near, join).follow;
        writer_.open(fmt::format("if ({})", condition.text));
        write(then_arm, near);
        writer_.close();
        if (join != then_end) {
            writer_.lines.pop_back();
            writer_.open("} else");
            write(region.part(far, join), far);
            writer_.close();
        }
        return join;
    }

    /// Where an else that starts at `far` ends; `far` itself if there is none.
    BlockId join_after(BlockId near, BlockId far, const Region& region) const {
        const std::set<BlockId> targets = targets_of(near, far);
        if (const auto next = targets.lower_bound(far); next != targets.end() && *next < region.end) {
            return *next;
        }
        const bool only_jumps = far == near + 1 && blocks_[near].instructions.size() == 1 &&
                                region.follow == region.continue_target;
        return targets.contains(region.follow) && !only_jumps ? region.end : far;
    }

    /// A loop extends to its farthest exit target, so that the arms that break lie inside it.
    BlockId end_of_loop(BlockId header, const Region& region) const {
        BlockId end = std::min(back_edges_[header].back() + 1, region.end);
        for (BlockId block = header; block < end; ++block) {
            for (const BlockId target : blocks_[block].successors) {
                end = std::max(end, target < header ? region.end : std::min(target, region.end));
            }
        }
        return end;
    }

    /// The addition that ends every pass, as a For's does; null if there is none.
    const Instruction* step_of(BlockId header, BlockId end) const {
        const std::vector<Instruction>& latch = blocks_[end - 1].instructions;
        if (back_edges_[header] != std::vector{end - 1} || end - 1 == header || latch.size() < 2 ||
            latch.back().opcode != Opcode::jump || labels_.contains(end - 1) || labels_.contains(header)) {
            return nullptr;
        }
        const Instruction& step = latch[latch.size() - 2];
        const auto is_known_before = [&](const Value& value) {
            return !value.is_register() || writer_.uses[value.id()].first_block < header;
        };
        const bool is_step = step.opcode == Opcode::add && step.results[0] == step.operands[0] &&
                             std::ranges::all_of(step.operands, is_known_before);
        return is_step ? &step : nullptr;
    }

    /// Returns "for (int i = 0; " and "; i += 1)". The counter's declaration moves into the `for` if it was
    /// the last line written.
    std::pair<std::string, std::string> for_clauses(const Instruction& step, BlockId end) {
        std::string start;
        if (writer_.just_declared == step.results[0].id() &&
            writer_.uses[step.results[0].id()].last_block < end) {
            start = without_indent_and_semicolon(writer_.lines.back());
            writer_.lines.pop_back();
        }
        write_instruction(writer_, step);
        const std::string advance = without_indent_and_semicolon(writer_.lines.back());
        writer_.lines.pop_back();
        steps_.insert(&step);
        return {fmt::format("for ({}; ", start), fmt::format("; {})", advance)};
    }

    BlockId write_loop(BlockId header, const Region& outer) {
        const BlockId end = end_of_loop(header, outer);
        Region body{header, end, header, outer.part(header, end).follow, header, outer.depth + 1};
        std::pair<std::string, std::string> clauses{"while (", ")"};
        if (const Instruction* const step = step_of(header, end)) {
            clauses = for_clauses(*step, end);
            if (blocks_[end - 1].instructions.size() == 2) {
                body.end = body.follow = body.continue_target = end - 1;
            }
        }
        if (const std::uint32_t unroll = blocks_[header].unroll; unroll != Block::unroll_unspecified) {
            writer_.line(unroll == Block::unroll_fully ? "#pragma unroll"
                                                       : fmt::format("#pragma unroll {}", unroll));
        }
        writer_.open(clauses.first + "true" + clauses.second);
        const std::size_t opening = writer_.lines.size();
        writer_.scope_end = body.end;
        write_statements(header);

        const std::vector<BlockId>& successors = blocks_[header].successors;
        const BlockId inside = header + 1 < body.end ? header + 1 : body.follow;
        BlockId next = header + 1;
        if (writer_.lines.size() == opening && successors == std::vector{inside, body.break_target}) {
            std::string& line = writer_.lines.back();
            const std::string condition = writer_.read(blocks_[header].instructions.back().operands[0]).text;
            line.replace(line.find(clauses.first) + clauses.first.size(), std::string_view("true").size(),
                         condition);
            writer_.flush();
        } else {
            next = write_terminator(header, body);
        }
        write(body, next);
        writer_.close();
        return end;
    }

    Writer& writer_;
    const std::vector<Block>& blocks_;
    const std::set<BlockId>& labels_;
    /// For each loop header, the blocks that jump back to it.
    std::vector<std::vector<BlockId>> back_edges_;
    /// The additions that are written in the head of a `for`, and so not in its body.
    std::set<const Instruction*> steps_;
};

} // namespace

std::set<BlockId> write_blocks(Writer& writer, const std::set<BlockId>& labels) {
    Structurer structurer(writer, labels);
    structurer.write({.end = static_cast<BlockId>(writer.program.blocks.size())}, 0);
    return structurer.goto_targets;
}

} // namespace stagesim::isa::exporting
