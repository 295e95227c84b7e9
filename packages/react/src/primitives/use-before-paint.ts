'use client';
import { useEffect, useLayoutEffect } from 'react';

/** React 18 warns of a layout effect on the server. */
export const useBeforePaint: typeof useEffect = typeof document === 'undefined' ? useEffect : useLayoutEffect;
