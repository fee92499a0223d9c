#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/language/term.hpp"
#include "isa/frontends/clang/translation/operations.hpp"
#include "isa/program/address.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::translation {
namespace {

Order order_of(llvm::AtomicOrdering ordering) {
    if (ordering == llvm::AtomicOrdering::SequentiallyConsistent) {
        return Order::sequentially_consistent;
    }
    if (llvm::isAcquireOrStronger(ordering)) {
        return llvm::isReleaseOrStronger(ordering) ? Order::acquire_release : Order::acquire;
    }
    return llvm::isReleaseOrStronger(ordering) ? Order::release : Order::relaxed;
}

Scope scope_of(const llvm::Instruction& atomic) {
    llvm::SmallVector<llvm::StringRef> names;
    atomic.getContext().getSyncScopeNames(names);
    const llvm::StringRef name = names[*llvm::getAtomicSyncScopeID(&atomic)];
    if (name == "singlethread") {
        return Scope::work_item;
    }
    return name == "block" || name == "workgroup" ? Scope::work_group : Scope::device;
}

Operation operation_of(const llvm::AtomicRMWInst& update) {
    using Update = llvm::AtomicRMWInst;
    static const std::map<Update::BinOp, Operation> operations{{Update::Xchg, Operation::exchange},
                                                               {Update::Add, Operation::add},
                                                               {Update::Sub, Operation::subtract},
                                                               {Update::And, Operation::bit_and},
                                                               {Update::Or, Operation::bit_or},
                                                               {Update::Xor, Operation::bit_xor},
                                                               {Update::Min, Operation::minimum_signed},
                                                               {Update::Max, Operation::maximum_signed},
                                                               {Update::UMin, Operation::minimum_unsigned},
                                                               {Update::UMax, Operation::maximum_unsigned},
                                                               {Update::FAdd, Operation::float_add},
                                                               {Update::FMin, Operation::float_minimum},
                                                               {Update::FMax, Operation::float_maximum},
                                                               {Update::UIncWrap, Operation::increment_wrap},
                                                               {Update::UDecWrap, Operation::decrement_wrap}};
    const auto found = operations.find(update.getOperation());
    if (found == operations.end()) {
        throw Error(fmt::format("the atomic operation {} is not supported: use a compare-and-swap loop",
                                Update::getOperationName(update.getOperation()).str()));
    }
    return found->second;
}

template <class Access>
Attributes access_attributes(const Context& context, const Access& access, std::uint64_t offset = 0) {
    const auto declared =
        static_cast<std::uint32_t>(llvm::commonAlignment(access.getAlign(), offset).value());
    // CUDA's types may ask for more alignment than any access of the card needs.
    const bool is_capped = context.language.rules() == Rules::cuda;
    return {.space = context.space(access.getPointerOperand()),
            .alignment = is_capped ? std::min(declared, widest_alignment) : declared,
            .offset = static_cast<std::int64_t>(offset),
            .is_volatile = access.isVolatile()};
}

template <class Access>
language::Components atomic_access(Context& context, const Access& access, Operation operation,
                                   llvm::AtomicOrdering ordering,
                                   std::initializer_list<const llvm::Value*> values) {
    Instruction atomic{
        Opcode::atomic, {}, {context.scalar(access.getPointerOperand())}, access_attributes(context, access)};
    atomic.attributes.operation = operation;
    atomic.attributes.order = order_of(ordering);
    atomic.attributes.scope = scope_of(access);
    for (const llvm::Value* value : values) {
        atomic.operands.push_back(context.scalar(value));
    }
    if (operation != Operation::store) {
        atomic.results = {context.builder.program().add_register(context.types(access.getType()).front())};
    }
    context.builder.append(atomic);
    return atomic.results;
}

/// A vector is one access; a struct or an array is one for each member.
std::vector<flattening::TypePart> accessed_parts(const Context& context, llvm::Type* type) {
    constexpr unsigned most_components = 16;
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    const bool is_one_access = vector != nullptr && vector->getNumElements() <= most_components;
    return is_one_access ? std::vector<flattening::TypePart>{{type, 0}}
                         : flattening::scalars_of(type, context.layout);
}

language::Components translate_load(Context& context, const llvm::LoadInst& load) {
    if (load.isAtomic()) {
        return atomic_access(context, load, Operation::load, load.getOrdering(), {});
    }
    const Value address = context.scalar(load.getPointerOperand());
    language::Components results;
    for (const flattening::TypePart& part : accessed_parts(context, load.getType())) {
        const std::vector<Type> types = context.types(part.type);
        llvm::append_range(results, context.builder.load(types.front(), types.size(), address,
                                                         access_attributes(context, load, part.offset)));
    }
    return results;
}

language::Components translate_store(Context& context, const llvm::StoreInst& store) {
    if (store.isAtomic()) {
        return atomic_access(context, store, Operation::store, store.getOrdering(),
                             {store.getValueOperand()});
    }
    const Value address = context.scalar(store.getPointerOperand());
    const language::Components values = context.components(store.getValueOperand());
    llvm::ArrayRef<Value> rest = values;
    for (const flattening::TypePart& part : accessed_parts(context, store.getValueOperand()->getType())) {
        const std::size_t count = context.types(part.type).size();
        context.builder.store(address, rest.take_front(count),
                              access_attributes(context, store, part.offset));
        rest = rest.drop_front(count);
    }
    return {};
}

language::Components translate_exchange(Context& context, const llvm::AtomicCmpXchgInst& exchange) {
    const Value old =
        atomic_access(context, exchange, Operation::compare_exchange, exchange.getSuccessOrdering(),
                      {exchange.getNewValOperand(), exchange.getCompareOperand()})
            .front();
    const Value expected = context.scalar(exchange.getCompareOperand());
    return {old, context.builder.emit(Opcode::equal, Type::predicate, {old, expected})};
}

} // namespace

std::optional<language::Components> translate_access(Context& context, const llvm::Instruction& instruction) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        return translate_load(context, *load);
    }
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        return translate_store(context, *store);
    }
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        return atomic_access(context, *update, operation_of(*update), update->getOrdering(),
                             {update->getValOperand()});
    }
    if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        return translate_exchange(context, *exchange);
    }
    if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
        context.builder.effect(Opcode::fence, {Value::i32(all_fences)},
                               {.order = order_of(fence->getOrdering()), .scope = scope_of(*fence)});
        return language::Components{};
    }
    return std::nullopt;
}

} // namespace stagesim::isa::translation
