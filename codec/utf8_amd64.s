//go:build !purego

#include "textflag.h"

#define FILL(value, vector) \
	MOVL         $value, CX \
	VMOVD        CX, X7     \
	VPBROADCASTB X7, vector

// func validBlocks(data *byte, pos, last int, tables *[3][16]uint8) int
TEXT ·validBlocks(SB), NOSPLIT, $0-40
	MOVQ data+0(FP), SI
	MOVQ pos+8(FP), AX
	MOVQ last+16(FP), BX
	MOVQ tables+24(FP), DX

	VBROADCASTI128 0(DX), Y0
	VBROADCASTI128 16(DX), Y1
	VBROADCASTI128 32(DX), Y2
	FILL(0x0F, Y3)
	FILL(0x80, Y4)
	FILL(0x60, Y5)
	FILL(0x70, Y6)

block:
	// Y7 gets the faults of each byte with the one before it.
	VMOVDQU -1(SI)(AX*1), Y8
	VMOVDQU (SI)(AX*1), Y9
	VPSRLW  $4, Y8, Y7
	VPSRLW  $4, Y9, Y9
	VPAND   Y3, Y7, Y7
	VPAND   Y3, Y8, Y8
	VPAND   Y3, Y9, Y9
	VPSHUFB Y7, Y0, Y7
	VPSHUFB Y8, Y1, Y8
	VPSHUFB Y9, Y2, Y9
	VPAND   Y8, Y7, Y7
	VPAND   Y9, Y7, Y7

	// The top bit must be set just two bytes after E0 and up, and three after F0 and up.
	VMOVDQU  -2(SI)(AX*1), Y8
	VMOVDQU  -3(SI)(AX*1), Y9
	VPSUBUSB Y5, Y8, Y8
	VPSUBUSB Y6, Y9, Y9
	VPOR     Y9, Y8, Y8
	VPAND    Y4, Y8, Y8

	VPCMPEQB  Y8, Y7, Y7
	VPMOVMSKB Y7, CX
	INCL      CX
	JNZ       done
	ADDQ      $32, AX
	CMPQ      AX, BX
	JLE       block

done:
	VZEROUPPER
	MOVQ AX, ret+32(FP)
	RET
