#include "isa/export/inline_ptx.hpp"

#include "isa/export/addresses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::exporting {
namespace {

/// An `asm` statement in the making. Each function gives the text that stands for its operands.
class Assembly {
public:
    Assembly(Writer& writer, const Instruction& instruction) : writer_(writer), instruction_(instruction) {}

    std::string input(std::size_t position) {
        const Value& value = instruction_.operands[position];
        const Term term = writer_.read(value);
        if (value.type == Type::predicate) {
            return add_input('r', writer_.syntax.cast(term, {Type::i32}).text);
        }
        return add_input(constraint_of(value.type),
                         value.type == Type::pointer
                             ? plain_pointer(writer_.syntax, term).text
                             : writer_.syntax.cast(term, {value.type, term.type.is_unsigned}).text);
    }

    std::string inputs(std::size_t first, std::size_t count) {
        std::vector<std::string> names;
        while (names.size() < count) {
            names.push_back(input(first + names.size()));
        }
        return fmt::format("{{{}}}", fmt::join(names, ", "));
    }

    /// All operands from `first` on.
    std::string rest(std::size_t first) { return inputs(first, instruction_.operands.size() - first); }

    /// A mask of ranks, which has 16 bits.
    std::string ranks(std::size_t position) {
        return add_input(
            'h', writer_.syntax.cast(writer_.read(instruction_.operands[position]), {Type::i16, true}).text);
    }

    std::string in_shared(std::size_t position) {
        const Term pointer = plain_pointer(writer_.syntax, writer_.read(instruction_.operands[position]));
        const std::int64_t offset = position == 0 ? instruction_.attributes.offset : 0;
        return fmt::format(
            "[{}{}]", add_input('r', fmt::format("(unsigned)__cvta_generic_to_shared({})", pointer.text)),
            offset != 0 ? fmt::format("+{}", offset) : "");
    }

    /// The results are the first operands of the statement.
    std::string results() const {
        std::vector<std::string> names;
        while (names.size() < instruction_.results.size()) {
            names.push_back(fmt::format("%{}", names.size()));
        }
        return fmt::format("{{{}}}", fmt::join(names, ", "));
    }

    void write(const std::string& text) {
        const bool updates = instruction_.opcode == Opcode::warpgroup_multiply;
        std::vector<std::string> outputs;
        for (const Value& result : instruction_.results) {
            if (!updates) {
                writer_.assign(result, std::nullopt);
            } else if (const Value& sum = sums_of(instruction_)[outputs.size()]; sum != result) {
                writer_.assign(result, writer_.read(sum));
            }
            outputs.push_back(fmt::format("\"{}{}\"({})", updates ? '+' : '=', constraint_of(result.type),
                                          writer_.read(result).text));
        }
        writer_.flush();
        writer_.statement(fmt::format("asm volatile(\"{}\" : {} : {} : \"memory\");", text,
                                      fmt::join(outputs, ", "), fmt::join(inputs_, ", ")));
    }

private:
    static char constraint_of(Type type) {
        if (is_float(type)) {
            return type == Type::f64 ? 'd' : 'f';
        }
        return size_of(type) == size_of(Type::i64) ? 'l' : 'r';
    }

    std::string add_input(char constraint, const std::string& expression) {
        inputs_.push_back(fmt::format("\"{}\"({})", constraint, expression));
        return fmt::format("%{}", instruction_.results.size() + inputs_.size() - 1);
    }

    Writer& writer_;
    const Instruction& instruction_;
    std::vector<std::string> inputs_;
};

std::string core_matrices(const Instruction& instruction, std::size_t count) {
    return fmt::format("sync.aligned.m8n8.x{}{}.shared.b16", count,
                       instruction.attributes.is_transposed ? ".trans" : "");
}

std::string warpgroup_product(Assembly& assembly, const Instruction& instruction) {
    const MatrixProduct& product = instruction.attributes.product;
    const bool has_descriptor = has_descriptor_of_a(instruction);
    std::string options = is_float(product.a) ? fmt::format(", {}, 1", product.negates ? -1 : 1) : "";
    if (info(product.a).bits == bits_of(Type::f16)) {
        options += (has_descriptor ? fmt::format(", {:d}", product.transposes_a) : "") +
                   fmt::format(", {:d}", product.transposes_b);
    }
    return fmt::format("{{ .reg .pred adds; setp.ne.b32 adds, {}, 0; {} {}, {}, {}, adds{}; }}",
                       assembly.input(0), ptx_spelling(product), assembly.results(),
                       has_descriptor ? assembly.input(2) : assembly.inputs(2, product.a_registers()),
                       assembly.input(1), options);
}

/// ".add", or nothing for a plain copy.
std::string reduction_of(const Attributes& attributes) {
    const std::string_view name = name_of(attributes.operation);
    return attributes.reduces ? fmt::format(".{}", name.substr(0, name.find('.'))) : "";
}

std::string number_of_reduction(const Attributes& attributes) {
    const Operation operation = attributes.operation;
    if (operation == Operation::bit_and || operation == Operation::bit_or ||
        operation == Operation::bit_xor) {
        return fmt::format(".b{}", info(attributes.number).bits);
    }
    const bool is_short_sum =
        operation == Operation::add && info(attributes.number).bits == bits_of(Type::f16);
    return fmt::format("{}.{}", is_short_sum ? ".noftz" : "", info(attributes.number).name);
}

constexpr std::string_view signals = ".mbarrier::complete_tx::bytes";

std::string bulk_copy_text(Assembly& assembly, const Instruction& copy, bool is_from_global) {
    const Attributes& attributes = copy.attributes;
    const std::string name = attributes.reduces ? "cp.reduce.async.bulk" : "cp.async.bulk";
    const std::string reduction =
        attributes.reduces ? reduction_of(attributes) + number_of_reduction(attributes) : "";
    if (copy.operands.size() == 3) {
        return fmt::format("{}.global.shared::cta.bulk_group{} [{}], {}, {};", name, reduction,
                           assembly.input(0), assembly.in_shared(1), assembly.input(2));
    }
    const bool multicasts = copy.operands.size() > 4;
    return fmt::format("{}.shared::cluster.{}{}{}{} {}, {}, {}, {}{};", name,
                       is_from_global ? "global" : "shared::cta", signals, reduction,
                       multicasts ? ".multicast::cluster" : "", assembly.in_shared(0),
                       is_from_global ? fmt::format("[{}]", assembly.input(1)) : assembly.in_shared(1),
                       assembly.input(2), assembly.in_shared(3), multicasts ? ", " + assembly.ranks(4) : "");
}

std::string tensor_copy_text(Assembly& assembly, const Instruction& copy) {
    if (copy.opcode == Opcode::tensor_store) {
        return fmt::format("cp{}.async.bulk.tensor.{}d.global.shared::cta{}.bulk_group [{}, {}], {};",
                           copy.attributes.reduces ? ".reduce" : "", copy.operands.size() - 2,
                           reduction_of(copy.attributes), assembly.input(0), assembly.rest(2),
                           assembly.in_shared(1));
    }
    const bool multicasts = copy.operands[3] != Value::i32(0);
    return fmt::format("cp.async.bulk.tensor.{}d.shared::cluster.global{}{} {}, [{}, {}], {}{};",
                       copy.operands.size() - 4, signals, multicasts ? ".multicast::cluster" : "",
                       assembly.in_shared(0), assembly.input(1), assembly.rest(4), assembly.in_shared(2),
                       multicasts ? ", " + assembly.ranks(3) : "");
}

/// A pointer into the cluster does not tell whose mbarrier it is, so these use the form that reaches any.
std::string mbarrier_text(Assembly& assembly, const Instruction& call) {
    const std::string_view order = releases(call.attributes.order) ? "release" : "relaxed";
    if (call.opcode == Opcode::mbarrier_arrive) {
        const bool expects = call.operands.size() > 2;
        return fmt::format("mbarrier.arrive{}.{}.cluster.shared::cluster.b64 _, {}, {};",
                           expects ? ".expect_tx" : "", order, assembly.in_shared(0),
                           assembly.input(expects ? 2 : 1));
    }
    return fmt::format("{}mbarrier.{}.relaxed.cluster.shared::cluster.b64 {}, {};",
                       releases(call.attributes.order) ? "fence.acq_rel.cluster; " : "",
                       call.opcode == Opcode::mbarrier_expect ? "expect_tx" : "complete_tx",
                       assembly.in_shared(0), assembly.input(1));
}

std::string text_of(Writer& writer, Assembly& assembly, const Instruction& instruction) {
    const Attributes& attributes = instruction.attributes;
    const MatrixProduct& product = attributes.product;
    switch (instruction.opcode) {
    case Opcode::matrix_load:
        return fmt::format("ldmatrix.{} {}, {};", core_matrices(instruction, instruction.results.size()),
                           assembly.results(), assembly.in_shared(0));
    case Opcode::matrix_store:
        return fmt::format("stmatrix.{} {}, {};", core_matrices(instruction, instruction.operands.size() - 1),
                           assembly.in_shared(0), assembly.rest(1));
    case Opcode::matrix_transpose:
        return fmt::format("movmatrix.sync.aligned.m8n8.trans.b16 %0, {};", assembly.input(0));
    case Opcode::matrix_multiply:
        return fmt::format("{} {}, {}, {}, {};", ptx_spelling(product), assembly.results(),
                           assembly.inputs(0, product.a_registers()),
                           assembly.inputs(product.a_registers(), product.b_registers()),
                           assembly.rest(product.a_registers() + product.b_registers()));
    case Opcode::warpgroup_multiply:
        return warpgroup_product(assembly, instruction);
    case Opcode::warpgroup_fence:
        return "wgmma.fence.sync.aligned;";
    case Opcode::warpgroup_commit:
        return "wgmma.commit_group.sync.aligned;";
    case Opcode::warpgroup_wait:
        return fmt::format("wgmma.wait_group.sync.aligned {};", instruction.operands[0].bits);
    case Opcode::set_registers:
        return fmt::format("setmaxnreg.{}.sync.aligned.u32 {};",
                           instruction.operands[1].bits != 0 ? "inc" : "dec", instruction.operands[0].bits);
    case Opcode::cluster_arrive:
        return releases(attributes.order) ? "barrier.cluster.arrive;" : "barrier.cluster.arrive.relaxed;";
    case Opcode::cluster_wait:
        return "barrier.cluster.wait;";
    case Opcode::bulk_copy:
        return bulk_copy_text(assembly, instruction,
                              writer.space_of(instruction.operands[1]) != Space::local);
    case Opcode::tensor_load:
    case Opcode::tensor_store:
        return tensor_copy_text(assembly, instruction);
    case Opcode::mbarrier_arrive:
    case Opcode::mbarrier_expect:
    case Opcode::mbarrier_complete:
        return mbarrier_text(assembly, instruction);
    default:
        writer.refuse(fmt::format("'{}'", info(instruction.opcode).name));
    }
}

} // namespace

bool needs_inline_ptx(const Writer& writer, const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const bool can_reach_peer = opcode == Opcode::mbarrier_expect || opcode == Opcode::mbarrier_complete ||
                                opcode == Opcode::bulk_copy ||
                                (opcode == Opcode::mbarrier_arrive &&
                                 (instruction.results.empty() || !writer.is_read(instruction.results[0])));
    if (can_reach_peer) {
        return instruction.attributes.reduces || instruction.operands.size() > 4 ||
               has_trait(writer.program, Trait::sees_cluster);
    }
    return family_of(opcode) == Family::matrix || family_of(opcode) == Family::cluster_barrier ||
           moves_matrices(instruction) || opcode == Opcode::set_registers || has_trait(opcode, Trait::bulk);
}

void write_inline_ptx(Writer& writer, const Instruction& instruction) {
    if (!writer.syntax.is_cuda()) {
        writer.refuse(fmt::format("'{}'", info(instruction.opcode).name));
    }
    Instruction without_token = instruction;
    if (instruction.opcode == Opcode::mbarrier_arrive) {
        without_token.results.clear();
    }
    Assembly assembly(writer, without_token);
    assembly.write(text_of(writer, assembly, without_token));
}

} // namespace stagesim::isa::exporting
