export { answerInterruptions } from './answer-interruptions.ts';
