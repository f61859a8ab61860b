/* A stack machine that counts Collatz steps. */
enum { PUSH, LOAD, STORE, ADD, MULTIPLY, HALVE, ODD, LESS, JUMP, JUMP_IF_ZERO, STOP };

typedef struct { const unsigned char *code; int pc, sp, stack[16], variables[4]; } Machine;

unsigned char program[] = {
    /* 0 */ PUSH, 1, LOAD, 0, LESS, JUMP_IF_ZERO, 40, LOAD, 1, PUSH, 1, ADD, STORE, 1, LOAD, 0, ODD, JUMP_IF_ZERO, 33,
    /* 19 */ LOAD, 0, PUSH, 3, MULTIPLY, PUSH, 1, ADD, STORE, 0, JUMP, 0, STOP, STOP,
    /* 33 */ LOAD, 0, HALVE, STORE, 0, JUMP, 0, STOP};

static void push(Machine *m, int value) { m->stack[m->sp++] = value; }
static int pop(Machine *m) { return m->stack[--m->sp]; }

int run(Machine *m)
{
    for (;;) {
        int a, b;
        switch (m->code[m->pc++]) {
        case PUSH: push(m, m->code[m->pc++]); break;
        case LOAD: push(m, m->variables[m->code[m->pc++]]); break;
        case STORE: m->variables[m->code[m->pc++]] = pop(m); break;
        case ADD: b = pop(m); a = pop(m); push(m, a + b); break;
        case MULTIPLY: b = pop(m); a = pop(m); push(m, a * b); break;
        case HALVE: push(m, pop(m) / 2); break;
        case ODD: push(m, pop(m) % 2 != 0); break;
        case LESS: b = pop(m); a = pop(m); push(m, a < b); break;
        case JUMP: m->pc = m->code[m->pc]; break;
        case JUMP_IF_ZERO: a = m->code[m->pc++]; if (!pop(m)) m->pc = a; break;
        case STOP: return m->variables[1];
        default: return -1;
        }
    }
}

int main(void)
{
    unsigned sum = 0;
    for (int n = 1; n < 32; n++) {
        Machine m = {.code = program, .variables = {n}};
        sum = sum * 31 + run(&m);
    }
    return sum != 3170417275u;
}
