#include "interpose/guard/counter_site.h"

#ifdef __x86_64__
#include <Zydis/Zydis.h>
#include <dlfcn.h>

#include "interpose/real/loader.h"
#include "interpose/record/unwind.h"

#define DECODER_SONAME "libZydis.so"

enum {
    FARTHEST_FROM_UNWIND_DATA = 16 * 1024,
    MOST_INSTRUCTIONS_TO_RETURN = 256,
};

struct instruction {
    ZydisDecodedInstruction whole;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static ZydisDecoder decoder;
static __typeof__(ZydisDecoderDecodeFull) *decode_full;

bool counter_load_decoder(void)
{
    if (decode_full)
        return true;
    if (!dlopen(DECODER_SONAME, RTLD_NOW | RTLD_LOCAL)) {
        (void)dlerror();
        return false;
    }
    __typeof__(ZydisDecoderInit) *start =
        (__typeof__(start))loader_find_in(DECODER_SONAME, "ZydisDecoderInit", NULL);
    if (start && ZYAN_SUCCESS(start(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64)))
        decode_full =
            (__typeof__(decode_full))loader_find_in(DECODER_SONAME, "ZydisDecoderDecodeFull", NULL);
    return decode_full;
}

static bool decode(const uint8_t *at, const uint8_t *end, struct instruction *instruction)
{
    return at < end && ZYAN_SUCCESS(decode_full(&decoder, at, (size_t)(end - at),
                                                &instruction->whole, instruction->operands));
}

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister name)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == name;
}

/* Follows RSP through one instruction. False if that changes it in some other way. */
static bool follow_stack(const struct instruction *instruction, struct stack_slot *top,
                         struct stack_slot *frame_pointer)
{
    const ZydisDecodedOperand *first = instruction->operands, *second = first + 1;
    ZydisMnemonic mnemonic = instruction->whole.mnemonic;
    bool leaves = mnemonic == ZYDIS_MNEMONIC_LEAVE;
    bool sets_top =
        instruction->whole.operand_count_visible && is_register(first, ZYDIS_REGISTER_RSP);
    if (leaves ||
        (sets_top && mnemonic == ZYDIS_MNEMONIC_MOV && is_register(second, ZYDIS_REGISTER_RBP))) {
        *top = (struct stack_slot){SLOT_FROM_RBP, 0};
    } else if (sets_top) {
        if (second->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
            (mnemonic != ZYDIS_MNEMONIC_ADD && mnemonic != ZYDIS_MNEMONIC_SUB))
            return false;
        top->offset += (int32_t)second->imm.value.s * (mnemonic == ZYDIS_MNEMONIC_ADD ? 1 : -1);
    }
    if (leaves || (mnemonic == ZYDIS_MNEMONIC_POP && is_register(first, ZYDIS_REGISTER_RBP)))
        *frame_pointer = *top;
    if (leaves || instruction->whole.meta.category == ZYDIS_CATEGORY_POP ||
        mnemonic == ZYDIS_MNEMONIC_POPFQ)
        top->offset += (int32_t)sizeof(void *);
    else if (instruction->whole.meta.category == ZYDIS_CATEGORY_PUSH ||
             mnemonic == ZYDIS_MNEMONIC_PUSHFQ)
        top->offset -= (int32_t)sizeof(void *);
    return true;
}

/* Reaching a return also shows that these bytes are code, and no table among the code. */
static bool follow_to_return(struct counter_site *site, const uint8_t *start, const uint8_t *end)
{
    struct stack_slot top = {SLOT_FROM_RSP, 0};
    struct instruction next;
    const uint8_t *at = site->address;
    for (int i = 0; i < MOST_INSTRUCTIONS_TO_RETURN && at >= start && decode(at, end, &next); i++) {
        if (next.whole.opcode == 0xc3 && next.whole.mnemonic == ZYDIS_MNEMONIC_RET) {
            site->return_address = top;
            return top.offset >= 0;
        }
        bool jumps = next.whole.mnemonic == ZYDIS_MNEMONIC_JMP;
        if (next.whole.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED ||
            next.whole.meta.category == ZYDIS_CATEGORY_IO ||
            next.whole.meta.category == ZYDIS_CATEGORY_IOSTRINGOP ||
            (jumps && next.operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE) ||
            !follow_stack(&next, &top, &site->frame_pointer))
            return false;
        at += next.whole.length + (jumps ? next.operands->imm.value.s : 0);
    }
    return false;
}

static const uint8_t *find_padding(const uint8_t *at, const uint8_t *end)
{
    struct instruction next;
    const uint8_t *padding = NULL, *farthest = at + RDTSC_SIZE + INT8_MAX;
    while ((padding ? padding : at) <= farthest && decode(at, end, &next)) {
        ZydisMnemonic mnemonic = next.whole.mnemonic;
        at += next.whole.length;
        if (mnemonic == ZYDIS_MNEMONIC_RET)
            padding = at;
        else if (mnemonic != ZYDIS_MNEMONIC_NOP && mnemonic != ZYDIS_MNEMONIC_INT3)
            padding = NULL;
        /* Within a function, a jump may lead to such filling. */
        if (padding && at >= padding + JUMP_SIZE && !function_around((uintptr_t)padding + 1) &&
            !function_around((uintptr_t)padding + JUMP_SIZE))
            return padding;
    }
    return NULL;
}

/* Instructions have no marks between them, so only decoding from a known start finds them. */
enum finding counter_examine(struct counter_site *site, const uint8_t *start, const uint8_t *end)
{
    const uint8_t *at = NULL, *probe = site->address;
    for (; !at && probe >= start && site->address - probe < FARTHEST_FROM_UNWIND_DATA; probe--)
        at = (const uint8_t *)function_around((uintptr_t)probe + 1);
    bool has_unwind_data = probe + 1 == site->address;
    struct instruction instruction;
    while (at && at < site->address && decode(at, end, &instruction))
        at += instruction.whole.length;
    if (at != site->address)
        return at > site->address || !has_unwind_data ? OTHER_BYTES : NOT_SURE;
    site->padding = find_padding(at, end);
    return has_unwind_data || follow_to_return(site, start, end) ? AN_INSTRUCTION : NOT_SURE;
}

#endif
